const languages = document.createElement("select");
languages.id = "page-language";
languages.ariaLabel = "Translate this page";
for (const name of ["English", "Polish", "Urdu", "Welsh"]) languages.add(new Option(name));
document.querySelector("#translate").append(languages);
