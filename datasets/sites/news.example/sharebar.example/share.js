const share = document.createElement("button");
share.id = "share-story";
share.append("Share this story");
share.style.background = "#2456c4";
share.onclick = () => share.replaceChildren("Link copied");
document.querySelector("#share").append(share);
