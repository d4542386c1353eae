function Counter() {
  const [count, setCount] = React.useState(0);
  const e = React.createElement;
  return e(
    "main",
    null,
    e("div", { id: "add", onClick: () => setCount(count + 1) }, "Add"),
    e("div", { id: "hover", onMouseDown() {} }, "Press"),
    e("p", { id: "count", style: { top: count } }, `Count ${count}`),
  );
}
ReactDOM.createRoot(document.getElementById("app")).render(React.createElement(Counter));
