document.querySelector("#vorlesen").outerHTML =
  '<button id="vorlesen" style="background:#e07b00" onclick="this.textContent = \'Pause\'">🔊 Seite vorlesen</button>';
