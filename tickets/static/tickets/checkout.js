// The total and the button's words, as the buyer chooses. Without this the total is on the next
// page, before anything is paid.

const form = document.getElementById("checkout");

function showTotal() {
  const { locale, currency, digits } = form.dataset;
  const chosen = form.querySelector('[name="bundle"]:checked');
  const { quantity, total, send } = form.elements;
  send.textContent = send.dataset[new FormData(form).get("pay_by") === "card" ? "card" : "usual"];
  total.parentElement.hidden = !(chosen && quantity.validity.valid);
  if (!chosen) return;
  const minor = chosen.value.split(":")[2] * quantity.value;
  total.value = (minor / 10 ** digits).toLocaleString(locale, { style: "currency", currency });
}

if (form) {
  form.addEventListener("input", showTotal);
  addEventListener("pageshow", showTotal);
  showTotal();
}
