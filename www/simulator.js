// Starts a simulation worker. The page's first message holds its own compiled module, so no wasm is fetched again.
addEventListener(
  "message",
  ({ data: [script, module] }) => import(script).then((glue) => glue.initSync({ module })).catch(reportError),
  { once: true },
);
