// Text that becomes code runs later under the document's URL or under none. Python is told who wrote each
// such text, and knows the script by its hash when it runs.

const SCRIPT_URL = /^[\0- ]*javascript:/i;
const codeReports = [];

function reportCode(code, calls) {
  // V8 and Python would hash a null or half a surrogate pair differently, so such text goes by its length.
  const isHashable = code.isWellFormed() && !code.includes("\0");
  report(isHashable ? ["code", code] : ["length", `${code.length}`], calls);
}

function report(message, calls) {
  for (const call of calls) call.used = true;
  codeReports.push([message, calls]);
  atEndOfTask();
}

function noteAttribute(name, value, call) {
  if (name.startsWith("on")) return reportCode(value, [call]);
  if (!value.includes(":")) return;
  const address = URL.parse(value.length < 2 ** 16 || SCRIPT_URL.test(value) ? value : "");
  if (address?.protocol !== "javascript:") return;
  const escaped = address.href.slice(address.protocol.length);
  reportCode(escaped.replace(/(%[\da-f]{2})+/gi, unescaped), [call]);
}

function unescaped(escapes) {
  const bytes = Uint8Array.from(escapes.slice(1).split("%"), (digits) => parseInt(digits, 16));
  return new TextDecoder().decode(bytes);
}

const MAY_HOLD_CODE = /^on|^(xlink:)?href$|^(form)?action$|^src$/;

function noteAttributes(element, call) {
  for (const name of attributeNames(element)) {
    noteTie(element, name);
    if (MAY_HOLD_CODE.test(name)) noteAttribute(name, attributeOf(element, name) ?? "", call);
  }
}

let mayBeConcealed = false;

/** No observer sees the code in a closed root that markup declares. From now on, all other code is reported. */
function conceals() {
  mayBeConcealed = true;
  console.trace("conceals");
}

// Consent managers mark every script of the site like this. It changes neither its code nor whether it runs.
const isOnlyMark = ({ kind, detail }) =>
  (kind === "changed" && detail.startsWith("data-")) || (kind === "removed" && detail.startsWith("on"));

/** Whoever has touched a script element so far answers for what it holds or loads. */
function noteScript(script) {
  const calls = writesOf(script[HISTORY])
    .filter((write) => !isOnlyMark(write))
    .map(({ call }) => call);
  if (!mayBeConcealed && calls.every((call) => call.isBatch)) return;
  const source = script.src ?? script.href?.baseVal;
  if (source) report(["address", URL.parse(source, script.baseURI)?.href ?? source], calls);
  let code = "";
  for (let child = firstChildOf(script); child; child = nextOf(child)) if (isText(child)) code += child.data;
  if (code && isConnected(script)) reportCode(code, calls);
}

/** A call has its reference once it has returned, and a batch once it is closed. */
function sendCodeReports() {
  if (calls.length) return;
  const rows = new Set();
  for (const [message, authors] of codeReports.splice(0)) {
    if (authors.some((call) => call.isBatch && !call.trace)) codeReports.push([message, authors]);
    else rows.add(toJson([...message, [...new Set(authors.map(referenceOf))]]));
  }
  if (rows.size) console.debug("authored", `[${[...rows]}]`);
}
