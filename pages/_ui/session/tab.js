// sessionStorage belongs to one tab, and outlasts a reload.
const NAME = "samescale-key";

export default function ({ data, setStateValue, setTriggerValue }) {
  let key = "";
  try {
    if (data.keep) sessionStorage.setItem(NAME, data.keep);
    key = sessionStorage.getItem(NAME) ?? "";
  } catch {
    // A browser that forbids storage has no work to come back to.
  }
  if (data.question) setStateValue("answer", { question: data.question, key });

  // Streamlit reconnects without a run, so the user's next click would be spent on bringing the work back.
  const app = document.querySelector("[data-test-connection-state]");
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  if (app) watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => watcher.disconnect();
}
