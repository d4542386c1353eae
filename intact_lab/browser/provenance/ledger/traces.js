// Evidence of who made a call. `console.trace` makes the browser send its own stack, with script ids and
// asynchronous parents, straight to Python; a node keeps only the number of that trace.

/**
 * Two calls with one signature can have different asynchronous parents, if each resumes from an `await`.
 * So within one task this many calls get a trace each, and only later ones share.
 */
const TRACED_ONE_BY_ONE = 32;

/** What a call refers to: 0 if unknown, a trace's number or, once Python has judged it, a negative blame. */
const referenceOf = (call) => call.trace?.reference ?? 0;

/** The call behind a change that nothing accounts for. */
const NOBODY = { trace: { reference: 0 } };

const unjudged = new Map();
let traceCount = 0;
let tracedInTask = 0;
const bySignature = new Map();

function takeTrace(kind, signature = "") {
  const trace = { reference: ++traceCount };
  unjudged.set(traceCount, trace);
  console.trace(kind, traceCount, signature);
  return trace;
}

function sign(call, signature) {
  const mayShare =
    signature.startsWith("run") || (tracedInTask >= TRACED_ONE_BY_ONE && !signature.startsWith("\t"));
  const shared = mayShare && bySignature.get(signature);
  call.trace = shared || takeTrace("call", signature);
  if (shared) return;
  tracedInTask++;
  bySignature.set(signature, call.trace);
}

function forgetSignatures() {
  tracedInTask = 0;
  bySignature.clear();
}

/** Many traces have one blame, so taking the blames lets histories shrink. */
function judge(blames) {
  for (const [number, blame] of blames) {
    unjudged.get(number).reference = -blame;
    unjudged.delete(number);
  }
}
