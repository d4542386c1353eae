async (code) => {
  const panel = jupyterapp.shell.currentWidget;
  panel.content.activeCell.model.sharedModel.setSource(code);
  await jupyterapp.commands.execute("notebook:run-cell");
}
