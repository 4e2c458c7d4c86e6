import { fileURLToPath } from "node:url";
import cookieParser from "cookie-parser";
import express from "express";
import { rateLimit } from "express-rate-limit";
import { config } from "./config";
import { db, layOutPlots } from "./db";
import { Problem, reportProblem } from "./http";
import { enrol } from "./members";
import { account } from "./routes/account";
import { notices } from "./routes/notices";
import { plots } from "./routes/plots";
import { shortcuts } from "./routes/shortcuts";
import { swaps } from "./routes/swaps";
import { membersOnly } from "./session";

const publicDir = fileURLToPath(new URL("public", import.meta.url));

layOutPlots();
if (config.stewardPassword) await enrol("steward", "", config.stewardPassword, true);

const app = express();
app.disable("x-powered-by");
app.set("trust proxy", "loopback");
app.use((_req, res, next) => {
  res.set({ "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Referrer-Policy": "same-origin" });
  next();
});
app.use(rateLimit({ windowMs: 60_000, limit: 600 }));
app.use(express.json({ limit: "32kb" }), cookieParser());

app.use("/api", account);
app.use("/api/plots", membersOnly, plots);
app.use("/api/swaps", membersOnly, swaps);
app.use("/api/notices", membersOnly, notices);
app.use("/api", () => {
  throw new Problem(404, "Not found");
});
app.use(shortcuts);
app.use(express.static(publicDir));
app.get("/{*page}", (_req, res) => res.sendFile("index.html", { root: publicDir }));
app.use(reportProblem);

app.listen(config.port, "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`Plotboard is at ${config.publicUrl}`);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    db.close();
    process.exit(0);
  });
}
