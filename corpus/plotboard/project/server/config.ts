import path from "node:path";

const port = Number(process.env.PORT ?? 4100);
const publicUrl = new URL(process.env.PUBLIC_URL ?? `http://127.0.0.1:${port}`).origin;

export const config = {
  port,
  publicUrl,
  dataDir: path.resolve(process.env.DATA_DIR ?? "data"),
  stewardPassword: process.env.STEWARD_PASSWORD,
  supplierHosts: (process.env.SUPPLIER_HOSTS ?? "")
    .split(",")
    .map((host) => host.trim())
    .filter(Boolean),
  signInLimit: Number(process.env.SIGN_IN_LIMIT ?? 20),
  cookie: { httpOnly: true, sameSite: "lax", secure: publicUrl.startsWith("https:") } as const,
};
