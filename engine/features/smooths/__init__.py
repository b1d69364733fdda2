"""Free-form curves and surfaces, as columns on which the ridge penalty is their roughness."""
