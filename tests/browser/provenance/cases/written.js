// `document.write`, while the page is being parsed.
const WAIT = `<script src="https://shop.example/empty.js"></script>`;
test("markup", "em", () => document.write("<em>new</em>"));
test("text", "", () => document.write("new"));
test("a tag in pieces", "em", () => { document.write("<e"); document.writeln("m>new</em>"); });
test("markup behind a script", "em", () => document.write(`${WAIT}<s><em>new</em></s>`));
test("text behind a script", "", () => document.write(`${WAIT}new`));
test("a script behind a script", "em", (box) => document.write(`${WAIT}<script>site.render(document.querySelector("#${box.id} div")); "<p>"</script>`));
test("a table behind a script", "em", () => document.write(`${WAIT}<table><td><em>new</em></table>`));
test("a script that writes", "em", () => document.write(`<script>document.write("<em>new</em>")</script>`));
test("markup after text that looks like a tag", "em", () => document.write(`${WAIT}<s>&lt;em</s><em>new</em>`));
test("character references", "em", () => document.write("<em>&nbsp;&copy;<!-- <p> --></em>"));
test("a link that the parser opens again", "p ~ a[href='/pay']", () => document.write(`<p><a href="/pay"></p>${WAIT}reopened</a>`));
test("an open shadow root for the site's element", "em", () => document.write("<template shadowrootmode=open><em>new</em></template>"));
test("a closed shadow root for the site's element", "em", () => document.write("<template shadowrootmode=closed><em>new</em></template>"));
