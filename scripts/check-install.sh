#!/usr/bin/env bash
# Installs the package elsewhere, from `npm pack` and from a git URL of the last commit, and uses its command, its
# library and its types. This needs the registry, which is why it is not part of `npm test`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

check() {
  local name=$1 package=$2
  mkdir "$work/$name"
  cd "$work/$name"
  echo '{ "private": true, "type": "module" }' > package.json
  npm install --prefer-offline --no-audit --no-fund "$package"

  npx --no ontide run "$root/examples/plant" --query failures --format csv > failures.csv
  grep -q 'plant#pumpRoom' failures.csv

  cat > use.ts <<'TS'
import { replay } from 'ontide';

export async function rooms(project: string): Promise<string[]> {
  const found: string[] = [];
  for await (const { bindings } of replay(project, { queries: ['failures'] })) {
    found.push(...bindings.map((binding) => binding.room.value));
  }
  return found;
}
TS
  "$root/node_modules/.bin/tsc" --strict --module nodenext --target es2023 use.ts
  node --input-type=module -e "import { rooms } from './use.js'; console.log(await rooms(process.argv[1]))" \
    "$root/examples/plant" > rooms.txt
  grep -q 'plant#pumpRoom' rooms.txt
  echo "Installed from $name: the command, the library and the types work."
}

(cd "$root" && npm pack --silent --pack-destination "$work")
check tarball "$work"/ontide-*.tgz
check git "git+file://$root"
