"""OpenMM: a few steps of molecular dynamics from rest. The result is the force on each atom."""

from pathlib import Path

import numpy as np
import openmm as mm
from openmm import app, unit

from workload import Side, Work, workload

DATA = Path(app.__file__).parent / "data"


def dynamics(side: Side, system: mm.System, positions: unit.Quantity, steps: int) -> Work:
    side.begin()
    integrator = mm.VerletIntegrator(0.001)
    integrator.setConstraintTolerance(1e-6)
    platform = mm.Platform.getPlatformByName("CPU" if side.native else "OpenCL")
    context = mm.Context(system, integrator, platform)
    at_rest = np.zeros((system.getNumParticles(), 3))

    def reset() -> None:
        context.setPositions(positions)
        context.setVelocities(at_rest)

    def run() -> None:
        integrator.step(steps)
        context.getState(getPositions=True)  # waits for the device

    def forces() -> np.ndarray:
        state = context.getState(getForces=True)
        return np.asarray(state.getForces(asNumpy=True).value_in_unit_system(unit.md_unit_system))

    return Work(run, forces, reset)


@workload("OpenMM's CPU platform", atol=2, rtol=1e-3)
def openmm_pme(side: Side) -> Work:
    """A box of 895 rigid water molecules, with particle-mesh Ewald electrostatics."""
    box = app.PDBFile(str(DATA / "tip3p.pdb"))
    system = app.ForceField("tip3p.xml").createSystem(box.topology, app.PME, 0.9 * unit.nanometer)
    return dynamics(side, system, box.positions, steps=5)


@workload("OpenMM's CPU platform", atol=2, rtol=1e-3)
def openmm_implicit(side: Side) -> Work:
    """Two copies of a small protein in generalised Born solvent, with no cutoff."""
    sample = app.PDBFile(str(DATA / "test.pdb"))
    model = app.Modeller(sample.topology, sample.positions)
    model.delete([r for r in model.topology.residues() if len(r) <= 3])  # water and ions
    shift = mm.Vec3(4, 0, 0) * unit.nanometer
    model.add(model.topology, [position + shift for position in model.positions])
    field = app.ForceField("amber99sb.xml", "amber99_obc.xml")
    system = field.createSystem(model.topology, app.NoCutoff, constraints=app.HBonds)
    return dynamics(side, system, model.positions, steps=5)
