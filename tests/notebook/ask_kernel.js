async (expression) => {
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const request = { code: "", silent: true, user_expressions: { value: expression } };
  const { value } = (await kernel.requestExecute(request).done).content.user_expressions;
  return value.data?.["text/plain"] ?? `${value.ename}: ${value.evalue}`;
}
