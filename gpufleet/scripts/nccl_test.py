"""An all-reduce across nodes that fails unless NCCL used the fabric, and fast enough.

Runs alone in a PyTorch image, so it imports nothing of gpufleet.
"""

import os
import re
import subprocess
import sys
import time

BYTES = 1 << 30
WARM_UP, ROUNDS = 5, 20
# Set here and not in the pod, as a fabric's own profile runs later and turns the log down.
LOGGING = {"NCCL_DEBUG": "INFO", "NCCL_DEBUG_SUBSYS": "INIT,NET"}

# NCCL mentions sockets in any log, as it starts up over them. These lines mean data does too.
_SOCKETS = re.compile(
    r"Using network Socket|via NET/Socket|NET/OFI Selected provider is (tcp|sockets)", re.IGNORECASE
)


def judge(log: str, least_gb_per_second: float, if_slow: str = "") -> tuple[bool, str]:
    if _SOCKETS.search(log):
        return False, "NCCL fell back to plain sockets. Run gpufleet verify."
    network = re.search(r"Using network (.+)", log)
    measured = [float(speed) for speed in re.findall(r"bus bandwidth: ([\d.]+) GB/s", log)]
    if not network or not measured:
        return False, "The all-reduce did not finish. The cause is in the log above."
    summary = f"{min(measured):g} GB/s over {network[1].strip()}; at least {least_gb_per_second:g}"
    if min(measured) < least_gb_per_second:
        return False, f"{summary} is required. {if_slow}".rstrip()
    return True, f"{summary} is required."


def measure() -> None:
    import torch
    import torch.distributed as distributed

    local_rank = int(os.environ["LOCAL_RANK"])
    torch.cuda.set_device(local_rank)
    distributed.init_process_group("nccl")
    data = torch.zeros(BYTES // 4, dtype=torch.float32, device="cuda")

    def seconds_for(rounds: int) -> float:
        began = time.perf_counter()
        for _ in range(rounds):
            distributed.all_reduce(data)
        torch.cuda.synchronize()
        return time.perf_counter() - began

    seconds_for(WARM_UP)
    seconds = seconds_for(ROUNDS) / ROUNDS
    ranks = distributed.get_world_size()
    if local_rank == 0:
        # As nccl-tests defines it, so that the figure compares with published ones.
        bandwidth = BYTES / seconds * 2 * (ranks - 1) / ranks / 1e9
        print(f"bus bandwidth: {bandwidth:.2f} GB/s", flush=True)
    distributed.destroy_process_group()


def launch() -> int:
    variables = {**os.environ, **LOGGING}
    variables.pop("NCCL_DEBUG_FILE", None)
    lines = []
    # The Job's PET_* variables tell torchrun where its peers are.
    with subprocess.Popen(
        [sys.executable, "-m", "torch.distributed.run", __file__],
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as workers:
        for line in workers.stdout or ():
            print(line, end="", flush=True)
            lines.append(line)
    floor = float(os.environ["MIN_BANDWIDTH"])
    passed, reason = judge("".join(lines), floor, os.environ.get("IF_SLOW", ""))
    if passed and workers.returncode:
        passed, reason = False, f"A worker exited with {workers.returncode}."
    print("PASS" if passed else "FAIL", reason)
    return 0 if passed else 1


if __name__ == "__main__":
    # torchrun starts this file again, once per GPU.
    if "LOCAL_RANK" in os.environ and "TORCHELASTIC_RUN_ID" in os.environ:
        measure()
    else:
        sys.exit(launch())
