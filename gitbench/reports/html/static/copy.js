// A Copy button beside each command. Where the clipboard is out of reach, it selects the command.

for (const command of document.querySelectorAll(".command > pre")) {
  const button = element("button", "copy", "Copy");
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(command);
    const write = navigator.clipboard?.writeText(command.textContent) ?? Promise.reject();
    const copied = await write.then(() => true, () => document.execCommand("copy"));
    button.textContent = copied ? "Copied" : "Selected";
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  command.after(button);
}
