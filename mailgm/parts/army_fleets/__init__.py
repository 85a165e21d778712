"""Fred Davis's army/fleets: an army boards a fleet at sea, sails with it and lands."""
