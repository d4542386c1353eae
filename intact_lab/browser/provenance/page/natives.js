// The files in this folder run in the page's own world, before any of its scripts. Whatever runs later
// uses only the built-ins that are saved here, and objects with no prototype, so poisoning changes nothing.

const { apply, construct, defineProperty, deleteProperty, get, getOwnPropertyDescriptor, ownKeys, set } =
  Reflect;
const { Error, Proxy, RangeError, WeakMap } = window;
const { captureStackTrace } = Error;
const { getPrototypeOf, hasOwn, setPrototypeOf } = Object;

const ownWindow = window;

const unbind = (fn) => Function.prototype.call.bind(fn);
const getterOf = (owner, name) => unbind(getOwnPropertyDescriptor(owner, name).get);

const lookUp = unbind(WeakMap.prototype.get);
const store = unbind(WeakMap.prototype.set);
const includes = unbind(String.prototype.includes);
const indexOf = unbind(String.prototype.indexOf);
const slice = unbind(String.prototype.slice);
const dispatch = unbind(EventTarget.prototype.dispatchEvent);
const nodeType = getterOf(Node.prototype, "nodeType");

const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";

const restore = (owner, name, descriptor) =>
  descriptor ? defineProperty(owner, name, setPrototypeOf(descriptor, null)) : deleteProperty(owner, name);

// A brand check, which holds across frames and cannot be faked by a prototype.
function isNode(value) {
  if (typeof value !== "object" || value === null) return false;
  try {
    return nodeType(value) > 0;
  } catch {
    return false;
  }
}
