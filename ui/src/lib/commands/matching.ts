export interface Named {
  label: string;
  /** Also searched, such as an id. */
  detail?: string;
}

/** The items that hold every word of `query`, the closest first. Case and accents do not count. */
export function matching<Item extends Named>(items: Item[], query: string): Item[] {
  const wanted = folded(query).trim();
  if (!wanted) return items;
  const words = wanted.split(/\s+/);
  const ranked = items.flatMap((item) => {
    const names = [folded(item.label), folded(item.detail ?? "")];
    if (!words.every((word) => names.some((name) => name.includes(word)))) return [];
    const tests = [
      names.includes(wanted),
      names.some((name) => name.startsWith(wanted)),
      names.some((name) => name.includes(` ${wanted}`)),
      true,
    ];
    return [{ item, rank: tests.indexOf(true) }];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("_", " ");
}
