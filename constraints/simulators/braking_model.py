"""A car that brakes against drag while its discs heat and fade. The numbers are illustrative.

Make Braking.fmu beside this file with: pythonfmu build -f braking_model.py
"""

from pythonfmu import Fmi2Causality, Fmi2Slave, Fmi2Variability, Real

DRAG = 0.4  # N/(m/s)^2
SPECIFIC_HEAT = 460.0  # J/(kg K)
FADE_FROM, FADE_OVER = 250.0, 900.0  # degC, K
SUBSTEPS = 100


class Braking(Fmi2Slave):
    def __init__(self, **arguments):
        super().__init__(**arguments)
        self.mass, self.speed, self.brake_force, self.disc_mass = 1800.0, 30.0, 10000.0, 20.0
        self.distance, self.speed_left, self.disc_temperature = 0.0, 0.0, 150.0
        for name in ("mass", "speed", "brake_force", "disc_mass"):
            self.register_variable(Real(name, causality=Fmi2Causality.parameter, variability=Fmi2Variability.fixed))
        for name in ("distance", "speed_left", "disc_temperature"):
            self.register_variable(Real(name, causality=Fmi2Causality.output))

    def exit_initialization_mode(self):
        self.speed_left = self.speed

    def do_step(self, current_time, step_size):
        for _ in range(SUBSTEPS):
            force = self.brake_force * max(0.2, 1 - max(0.0, self.disc_temperature - FADE_FROM) / FADE_OVER)
            deceleration = (force + DRAG * self.speed_left**2) / self.mass
            lost = min(self.speed_left, deceleration * step_size / SUBSTEPS)
            travelled = (self.speed_left - lost / 2) * lost / deceleration
            self.speed_left -= lost
            self.distance += travelled
            self.disc_temperature += force * travelled / (self.disc_mass * SPECIFIC_HEAT)
        return True
