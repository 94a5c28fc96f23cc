#!/bin/sh
# Runs DCGM's diagnostics on this node. The last line is PASS or FAIL.
# Reads LEVEL, NODE, NODES, JOB and WAIT_SECONDS.
set -u

fail() {
    echo "FAIL $NODE: $1"
    exit 1
}

# Only a running pod has a name in the Job's Service.
running_of() {
    index=0 found=0
    while [ "$index" -lt "$1" ]; do
        if getent hosts "$JOB-$index.$JOB" >/dev/null; then found=$((found + 1)); fi
        index=$((index + 1))
    done
    echo "$found"
}

# A pod that ends frees its node for one that still waits, and a node would go untested. So all
# must run at once, and stay until the others have looked, through any cache of DNS.
alone='' waited=0
while [ "$NODES" -gt 1 ]; do
    seen=$(running_of "$NODES")
    if [ "$seen" -eq "$NODES" ]; then
        sleep 90
        break
    elif [ "$waited" -ge "$WAIT_SECONDS" ]; then
        alone="only $seen of $NODES nodes had all their GPUs free. Run gpufleet verify."
        break
    fi
    echo "$seen of $NODES pods are running."
    sleep 10
    waited=$((waited + 10))
done

nv-hostengine || fail "DCGM did not start."
report=$(dcgmi diag -r "$LEVEL" 2>&1)
status=$?
printf '%s\n' "$report"

results() {
    printf '%s\n' "$report" | grep -cE "^\|[^|]*\| *(GPU *[0-9]+: *)?$1"
}

[ "$status" -ne 205 ] || fail "DCGM asks to isolate a GPU. Run gpufleet drain with --node $NODE."
[ "$status" -eq 0 ] || fail "dcgmi exited with $status. Its report is above."
[ "$(results Fail)" -eq 0 ] || fail "A test failed. The report is above."
[ "$(results Pass)" -gt 0 ] || fail "DCGM ran no test."
[ -z "$alone" ] || fail "Its GPUs passed, but $alone"
skipped=''
[ "$(results Skip)" -eq 0 ] || skipped=' DCGM skipped some tests: see above.'
echo "PASS $NODE: level $LEVEL.$skipped"
