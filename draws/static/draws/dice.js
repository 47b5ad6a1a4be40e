// Sends each die to the hall's screen as it is typed. The draw itself waits for the button.

let sending = Promise.resolve();

document.addEventListener("input", ({ target: field }) => {
  if (!field.dataset.rolls) return;
  sending = sending.then(() => {
    const body = new FormData(field.form);
    body.set("step", "dice");
    body.set("dice", field.value.replace(/\s/g, ""));
    body.delete("key");
    return fetch(location.pathname, { method: "POST", body, redirect: "manual" }).catch(() => {});
  });
});
