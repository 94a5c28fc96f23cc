#!/usr/bin/env bash
# Prints, as Markdown, what each changed stack does compared with the commit $1. Stacks that are
# refused or lose nodes come first. Fails if any stack is refused, or does what $FAIL_ON names
# (loss or roll).
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
git archive "$1" | tar -x -C "$scratch"
status=0 urgent='' others=''

for stack in $("$(dirname "$0")/changed-stacks.sh" "$1"); do
    file=Pulumi.$stack.yaml
    against=() remark=''
    if gpufleet plan "$scratch/$file" >/dev/null 2>&1; then
        against=(--against "$scratch/$file" ${FAIL_ON:+--fail-on "$FAIL_ON"})
    elif [ -e "$scratch/$file" ]; then
        remark=$'\n\nThe base version is refused, so what changes is unknown.'
        [ -z "${FAIL_ON:-}" ] || status=1
    fi
    if [ ! -e "$file" ]; then
        body=$'> [!CAUTION]\n> Its file is deleted. Its resources stay until it is destroyed.'
    else
        body=$(gpufleet plan "$file" "${against[@]}" --format markdown) || status=1
    fi
    section="## \`$stack\`"$'\n\n'$body$remark$'\n\n'
    if [[ $body == '> [!CAUTION]'* ]]; then urgent+=$section; else others+=$section; fi
done

summary=$urgent$others
echo "${summary:-No stack changes.}"
exit "$status"
