// How Python calls the ledger of a context.
(method, ...args) => globalThis.ledger[method](...args)
