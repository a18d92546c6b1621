/* A row-major matrix times a vector, with a work-item for each row. */
kernel void gemv(global const float *matrix, global const float *vector, global float *result,
                 int columns)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < columns; k++)
        sum += matrix[row * columns + k] * vector[k];
    result[row] = sum;
}
