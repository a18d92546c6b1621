/* The lower triangle of a matrix's transpose times itself, in double precision. */
kernel void dsyrk(global const double *a, global double *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (column > row)
        return;
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[k * n + row] * a[k * n + column];
    c[row * n + column] = sum;
}
