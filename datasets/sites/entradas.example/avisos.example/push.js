Promise.resolve().then(() => {
  const aviso = document.createElement("p");
  aviso.innerHTML = '🔔 ¿Te avisamos de las preventas? <button id="activar-avisos">Activar notificaciones</button>';
  aviso.lastElementChild.addEventListener("click", () => aviso.remove());
  document.body.append(aviso);
});
