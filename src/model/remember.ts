/** The value known for a key, found the first time that it is asked for. */
export function remember<K, V>(
  known: Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): unknown },
  key: K,
  find: () => V,
): V {
  if (!known.has(key)) known.set(key, find());
  return known.get(key) as V;
}
