#!/bin/sh
# Adds the application in this folder to the user's desktop menu.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp "$here/caaf-workbench.svg" "$data/icons/hicolor/scalable/apps/"
{
    grep -v '^Exec=' "$here/caaf-workbench.desktop"
    printf 'Exec="%s/workbench" %%f\n' "$here"
} >"$data/applications/caaf-workbench.desktop"
echo "CAAF Workbench is in the menu."
