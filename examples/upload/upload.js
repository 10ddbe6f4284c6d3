import { createUnbale } from "../../lib/unbale.js";

const form = document.querySelector("form");
const button = form.querySelector("button");
const output = form.querySelector("output");
const { agent, current, password, url } = form.elements;

async function upload() {
  const unbale = await createUnbale();
  try {
    const bundle = await unbale.open(agent.files[0], { password: current.value });
    return await bundle.send({ target: "multipart", url: url.value, password: password.value });
  } finally {
    await unbale.close();
  }
}

agent.addEventListener("change", () => {
  form.querySelector("unbale-preview").file = agent.files[0];
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  output.value = "Encrypting and uploading…";
  output.value = await upload().then(({ host }) => `Uploaded to ${host}.`, ({ message, hint }) => `${message} ${hint}`);
  button.disabled = false;
});

// Until now, submitting would have put the passwords in the page's address.
button.disabled = false;
