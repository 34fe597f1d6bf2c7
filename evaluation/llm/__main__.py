from evaluation.running import run_part

run_part(__package__, "quality", "weak", "speed")
