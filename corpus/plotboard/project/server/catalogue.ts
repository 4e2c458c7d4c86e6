import { config } from "./config";
import { Problem } from "./http";

const HEAD_BYTES = 64 * 1024;

function fromSupplier(url: URL): boolean {
  return config.supplierHosts.some((host) => url.href.includes(host));
}

async function readHead(response: Response): Promise<string> {
  const reader = response.body!.getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0; size < HEAD_BYTES;) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  return Buffer.concat(chunks).toString("utf8");
}

/** Reads the name of a variety from a seed merchant's catalogue page. */
export async function lookUpVariety(link: string): Promise<string> {
  const url = URL.canParse(link) ? new URL(link) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || !fromSupplier(url)) {
    throw new Problem(400, "Use a link to one of the society's seed merchants");
  }

  try {
    const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(4000) });
    const title = /<title>([^<]{1,200})/i.exec(await readHead(response));
    return title ? title[1].split("|")[0].trim() : "";
  } catch {
    throw new Problem(502, "The merchant's site did not answer");
  }
}
