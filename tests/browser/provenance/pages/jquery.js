$(() => {
  let count = 0;
  $("#app").html('<main><div id="add">Add</div><p id="count">Count 0</p></main>');
  $(document).on("click", "#add", () => $("#count").text(`Count ${++count}`).css("top", count));
});
