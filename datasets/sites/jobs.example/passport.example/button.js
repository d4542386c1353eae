const signIn = Object.assign(document.createElement("a"), {
  id: "passport",
  href: "https://passport.example/authorize?client=ladder",
  textContent: "Sign in with Passport",
});
signIn.style.cssText = "padding:8px 14px;border:1px solid;border-radius:20px";
document.querySelector("#social-login").replaceChildren(signIn);
