#!/bin/sh
# Runs this suite on a JVM: sh run.sh java [OPTION...]
# A case passes if its output equals a file cases/NAME/permitted/N.exit-STATUS.txt and it exits with that STATUS.
# index.json lists the cases that break each rule of the JVMS.
[ $# -gt 0 ] || { echo "usage: sh $0 java [OPTION...]" >&2; exit 2; }
seen=$(mktemp) || exit 2
trap 'rm -f "$seen"' EXIT
passed=0 failed=0
for case in "$(dirname "$0")"/cases/*/; do
    [ -d "$case" ] || continue
    "$@" -cp "${case}classes" Main </dev/null >"$seen" 2>/dev/null
    for permitted in "$case"permitted/*.exit-$?.txt; do
        cmp -s "$seen" "$permitted" && passed=$((passed + 1)) && continue 2
    done
    failed=$((failed + 1))
    echo "FAILED $case"
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
