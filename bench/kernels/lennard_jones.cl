/* The force on each atom from those on its neighbour list that are within the cut-off. */
kernel void lennard_jones(global const float4 *positions, global const int *neighbours,
                          global float4 *forces, int count, int list_length, float cutoff_squared)
{
    int atom = get_global_id(0);
    float3 own = positions[atom].xyz, force = 0;
    for (int k = 0; k < list_length; k++) {
        float3 apart = own - positions[neighbours[k * count + atom]].xyz;
        float squared = dot(apart, apart);
        if (squared < cutoff_squared) {
            float inverse = 1 / squared, sixth = inverse * inverse * inverse;
            force += apart * (inverse * sixth * (2 * sixth - 1));
        }
    }
    forces[atom] = (float4)(force, 0);
}
