const tab = document.createRange().createContextualFragment(`
  <a id="survey" href="https://surveys.example/willow-lane"
     style="position:fixed;right:0;top:45%;padding:12px 6px;writing-mode:vertical-rl;color:#fff;background:#b4457a">Give feedback</a>`);
requestAnimationFrame(() => document.body.append(tab));
