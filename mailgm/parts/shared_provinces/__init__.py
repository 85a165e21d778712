"""Several units of one power in a province: piles, and armies that board fleets in port."""
