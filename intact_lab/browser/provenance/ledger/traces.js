// Evidence of who made a call. `console.trace` makes the browser send its own stack, with script ids and
// asynchronous parents, straight to Python; a node keeps only the number of that trace.

/**
 * Two calls with one signature have different asynchronous parents if each resumes from an `await`. So within
 * one task this many such calls get a trace each. Later ones share, and Python doubts them unless they turn out
 * to come from a script's top level. Samples count too.
 */
const TRACED_ONE_BY_ONE = { function: 20_000, inline: 32 };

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
  if ((call.trace = bySignature.get(signature))) return;
  const [start, run] = signature.split("\t", 2);
  const isUnique = !start || (run === "0" && start.includes(" "));
  const mayShare = !isUnique || ++tracedInTask > TRACED_ONE_BY_ONE[start.split(" ")[0]];
  call.trace = takeTrace(isUnique && mayShare ? "calls" : "call", signature);
  if (mayShare) bySignature.set(signature, call.trace);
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
