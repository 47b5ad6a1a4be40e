// The web server is being started anew. Load this page again once the new one answers.
async function look() {
  try {
    const answer = await fetch(location.href, { cache: "no-store" });
    if (answer.ok && !(await answer.text()).includes("data-moving")) return location.reload();
  } catch (error) {
    // Nothing is listening just now.
  }
  setTimeout(look, 1500);
}
setTimeout(look, 1500);
