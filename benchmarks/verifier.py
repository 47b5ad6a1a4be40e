"""How long the verifier takes on large proofs. Run: python -m benchmarks.verifier"""

import time

from draws.proof.verifier import verify
from tests.support import proofs


def busy_year() -> proofs.Chain:
    chain = proofs.Chain()
    for week in range(52):
        chain.seal([["red", 9 * n, 9 * n + 7] for n in range(week * 2000, (week + 1) * 2000)])
        chain.turn().settle()
    return chain


CASES = {
    "52 weeks of 2,000 ranges each": busy_year,
    "10,000 weeks": lambda: proofs.many_weeks(10_000),
    "9,999 redraws in one week": lambda: proofs.many_redraws(9_999),
}

if __name__ == "__main__":
    for name, build in CASES.items():
        text = proofs.as_file(build().events)
        started = time.process_time()
        assert verify(text).holds
        print(f"{name}: {len(text) / 2**20:.1f} MB, {time.process_time() - started:.1f} s of CPU")
