// The whole page is rendered by the site's own script, from a subdomain.
const jobs = [
  ["nurse", "Community nurse", "Willow Lane Health Centre, Leeds", "£36,000"],
  ["analyst", "Data analyst", "Northgate Bank, remote", "£48,000"],
  ["baker", "Night baker", "Crust & Crumb, Bristol", "£27,500"],
  ["engineer", "Turbine engineer", "Tideworks, Aberdeen", "£54,000"],
];
const card = ([key, title, employer, pay]) => `
  <div class="job">
    <div><h3><a href="/jobs/${key}">${title}</a></h3><p>${employer} · ${pay}</p></div>
    <button id="save-${key}" class="save" aria-label="Save job: ${title}">Save</button>
  </div>`;
document.querySelector("#root").innerHTML = `
  <div class="bar"><b>🪜 Ladder</b>
    <a href="/salaries">Salary guide</a> <a href="/cv">Upload your CV</a> <a href="/applications">My applications</a>
    <a href="/employers">Post a job</a> <span id="social-login"></span></div>
  <form id="find" action="/jobs">
    <input name="what" aria-label="Job title or keyword" placeholder="Job title or keyword">
    <input name="where" aria-label="Location" placeholder="City or region">
    <button>Find jobs</button>
  </form>
  <div class="board">
    <aside>
      <label><input id="remote" type="checkbox"> Remote jobs only</label>
      <label>Contract type <select id="contract"><option>Any</option><option>Full time</option><option>Part time</option><option>Internship</option></select></label>
      <form id="alert" action="/alerts" method="post">
        <input type="email" name="email" aria-label="Email for job alerts" placeholder="you@mail.example">
        <p><button>Create job alert</button></p>
      </form>
    </aside>
    <main>${jobs.map(card).join("")}<a href="/jobs?page=2">Show more jobs</a></main>
  </div>`;
for (const save of document.querySelectorAll(".save")) save.addEventListener("click", () => (save.textContent = "Saved"));
