#!/bin/bash
# Builds programs outside the checkout against the installed client, and runs them and the examples.

set -euxo pipefail
top=$PWD
scratch=$(mktemp -d)
daemon=''
trap 'if [[ -n $daemon ]] && kill "$daemon"; then wait; fi; rm -rf "$scratch"' EXIT

client/package/install "$scratch/prefix"
cp -RL examples/{game,project,viewer} tests/package/consumer.c "$scratch"
cd "$scratch"
if grep -rE '#include.*(grpc|protobuf|\.pb\.h|file_system)' prefix/include; then exit 1; fi

cmake -S game -B build -DCMAKE_PREFIX_PATH="$scratch/prefix"
cmake --build build
"$top/contentctl/contentctl" --project project pack game.pak
build/game game.pak /Content/props/Crate.model 0 | grep '^loaded /Content/props/Crate.model: 2 nodes'

cmake -S viewer -B viewer/build -DCMAKE_PREFIX_PATH="$scratch/prefix"
cmake --build viewer/build --parallel 2
viewer/build/viewer game.pak /Content/scenes/Stage.scene --png stage.png

read -ra flags <<<"$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs content-runtime)"
gcc -std=c99 -Wall -Werror consumer.c -o static "${flags[@]}"
./static game.pak | grep -E 'Lid.mesh has [1-9][0-9]* bytes'
if ldd static | grep -E 'grpc|protobuf|sqlite|assimp'; then exit 1; fi
gcc consumer.c -o shared -Iprefix/include -Lprefix/lib -lcontent
[[ $(LD_LIBRARY_PATH=prefix/lib ./shared game.pak) == "$(./static game.pak)" ]]

mkfifo log
"$top/server/contentd" --project project 2>log &
daemon=$!
exec {log}<log
grep -m 1 'listening on' <&"$log"
exec {game}< <(build/game project /Content/scenes/Yard.scene 1)
exec {python}< <(cd project && "$top/examples/follow.py" /Content/scenes/Yard.scene 1)
read -ru "$game" loaded
read -ru "$python" first
sed -i 's/"settings": {}/"settings": {"scale": 4}/' project/assets/props/Crate.gltf.meta
read -ru "$game" reloaded
read -ru "$python" second
[[ $loaded == loaded* && $reloaded == reloaded* && $reloaded != "re$loaded" ]]
[[ $first == read* && $second == read* && $first != "$second" ]]
