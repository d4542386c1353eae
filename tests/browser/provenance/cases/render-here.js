site.render(document.currentScript.parentNode.querySelector("div"));
