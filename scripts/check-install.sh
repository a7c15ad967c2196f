#!/usr/bin/env bash
# Installs the package elsewhere, from `npm pack` and from a git URL of the last commit, and uses its command, its
# library, its client and their types. This needs the registry, which is why it is not part of `npm test`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

# Waits for an example to print a live answer, and stops it.
demo() {
  local example=$1 answer=$2
  node_modules/.bin/ontide demo "$example" --port 0 > "$example.log" 2>&1 &
  local pid=$!
  for _ in $(seq 300); do
    if grep -q "$answer" "$example.log" || ! kill -0 "$pid"; then break; fi
    sleep 0.2
  done
  kill "$pid" || true
  if ! wait "$pid" || ! grep -q "$answer" "$example.log"; then
    cat "$example.log"
    return 1
  fi
}

install() {
  local name=$1 package=$2
  mkdir "$work/$name"
  cd "$work/$name"
  echo '{ "private": true, "type": "module" }' > package.json
  npm install --prefer-offline --no-audit --no-fund "$package"
}

check() {
  local name=$1
  npx --no ontide run "$root/examples/plant" --query failures --format csv > failures.csv
  grep -q 'plant#pumpRoom' failures.csv

  touch before-demo
  demo plant 'roomTemperatures  *room='
  demo race 'safetyFaults  *kind='
  for project in $(find node_modules/ontide/examples -name ontide.yaml); do
    node_modules/.bin/ontide check "$project" > check.txt 2>&1 || { cat check.txt && exit 1; }
  done
  test -z "$(find node_modules/ontide -newer before-demo)"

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

  cat > remote.ts <<'TS'
import { connect } from 'ontide/client';

export async function firstRoom(url: string): Promise<string | undefined> {
  for await (const { bindings } of await connect(url).subscribe({ query: 'failures', after: 'start' })) {
    return bindings[0].room.value;
  }
}
TS
  "$root/node_modules/.bin/tsc" --strict --module nodenext --target es2023 --lib es2023 remote.ts
  "$root/node_modules/.bin/esbuild" remote.js --bundle --platform=browser --log-level=warning --outfile=page.js
  node_modules/.bin/ontide serve "$root/examples/plant" --port 0 > url.txt &
  server=$!
  until [ -s url.txt ]; do kill -0 "$server"; sleep 0.1; done
  node --input-type=module -e "import { firstRoom } from './remote.js'; console.log(await firstRoom(process.argv[1]))" \
    "$(cat url.txt)" > room.txt
  kill "$server"
  wait "$server"
  server=
  grep -q 'plant#hall' room.txt
  echo "Installed from $name: the command, the library, the client and the types work."
}

(cd "$root" && npm pack --silent --pack-destination "$work")
install tarball "$work"/ontide-*.tgz
check tarball
install git "git+file://$root"
# They differ where the working tree has changes that are not committed.
if diff -r --exclude=.package-lock.json "$work/tarball/node_modules" node_modules > /dev/null; then
  node_modules/.bin/ontide --version
  echo 'Installed from git: the same files.'
else
  check git
fi
