// SVG keeps attributes in objects of their own, which do not say whose they are: each is followed from its element.

const SVG_VALUES = /^SVG(?!\w*Element$)\w+$/;
const svgOwners = new WeakMap();
const svgOwner = (value) => (isObject(value) && lookUp(svgOwners, value)) || null;
const svgLists = new WeakMap();

function owned(value, owner) {
  if (!owner || typeof value !== "object" || value === null || isNode(value)) return value;
  store(svgOwners, value, owner);
  return lookUp(svgLists, getPrototypeOf(value))
    ? viewOf(value, drawing, (item) => owned(item, owner))
    : value;
}

function drawing(native, self, args) {
  self = real(self);
  const owner = svgOwner(self);
  if (!owner) return apply(native, self, args);
  const draw = () => {
    tellNode(SAY.draws, null);
    return owned(apply(native, self, args), owner);
  };
  return bracket(draw, self, [], owner);
}

function wrapSvgElement(prototype, key) {
  wrap(prototype, key, "get", (native, self, args) => owned(apply(native, self, args), self));
}

function wrapSvgValues({ name, prototype }) {
  if (name.endsWith("List") && !name.startsWith("SVGAnimated")) store(svgLists, prototype, true);
  const reading = (native, self, args) => owned(apply(native, real(self), args), svgOwner(real(self)));
  for (const [key, { get, set, value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (get) wrap(prototype, key, "get", reading);
    if (set) wrap(prototype, key, "set", drawing);
    if (typeof value === "function" && key !== "constructor") wrap(prototype, key, "value", drawing);
  }
}
