/* Printed by fit/fit.c, which says what each one approximates. Lowest power first. */

#if !IS_DOUBLE

/* On [-0.3467, 0.3467], with a relative error of 9.2e-08. */
COEFFICIENTS(exp_terms, 0x1.fffff6p-1f, 0x1.fffdc4p-2f, 0x1.555a7cp-3f, 0x1.573acep-5f,
             0x1.0fa264p-7f);

/* On [-0.5, 0.5], with a relative error of 9.4e-08. */
COEFFICIENTS(exp2_terms, 0x1.62e42ap-1f, 0x1.ebf9bep-3f, 0x1.c6b6b4p-5f, 0x1.3ce9d2p-7f,
             0x1.5bee9cp-10f);

/* On [0, 1], with a relative error of 8.3e-08. */
COEFFICIENTS(exp2_fraction_terms, 0x1.62e4bap-1f, 0x1.ebdb6ap-3f, 0x1.c91c0ep-5f, 0x1.277c3p-7f,
             0x1.e968aap-10f);

/* On [-0.1506, 0.1506], with a relative error of 2.6e-09. */
COEFFICIENTS(exp10_terms, 0x1.26bb1cp+1f, 0x1.53524ap+1f, 0x1.046f9cp+1f, 0x1.2bd9fcp+0f,
             0x1.156a36p-1f, 0x1.a6401ep-3f);

/* On [-0.3467, 0.3467], with a relative error of 1.4e-08. */
COEFFICIENTS(expm1_terms, 0x1.fffffep-2f, 0x1.5554b2p-3f, 0x1.555704p-5f, 0x1.122672p-7f,
             0x1.6b87ecp-10f);

/* On [0, 0.1202], with a relative error of 1.3e-08. */
COEFFICIENTS(sinh_terms, 0x1.5554bp-3f, 0x1.1227ap-7f);

/* On [0, 0.1202], with a relative error of 9.6e-11. */
COEFFICIENTS(cosh_terms, 0x1p-1f, 0x1.5554e6p-5f, 0x1.6d4f0cp-10f);

/* On [-0.2929, 0.4143], with a relative error of 3.0e-08. */
COEFFICIENTS(log1p_terms, -0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004bp-2f, 0x1.98d2aap-3f,
             -0x1.535a1ep-3f, 0x1.31838ap-3f, -0x1.2515cp-3f, 0x1.65f332p-4f);

/* On [-0.2929, 0.4143], with a relative error of 1.8e-07. */
COEFFICIENTS(log2_terms, 0x1.715476p+0f, -0x1.715518p-1f, 0x1.ec7626p-2f, -0x1.70e65p-2f,
             0x1.2610d4p-2f, -0x1.fd8c6cp-3f, 0x1.de5a2cp-3f, -0x1.29f7f4p-3f);

/* On [0, 0.1178], with a relative error of 8.1e-10. */
COEFFICIENTS(precise_log_ratio_terms, 0x1.55557ap-4f, 0x1.995ed6p-7f, 0x1.31e0ap-9f);

/* On [0.3535, 2.829], with a relative error of 7.0e-04. */
COEFFICIENTS(cbrt_terms, 0x1.a925acp-2f, 0x1.0d595p+0f, -0x1.857982p-1f, 0x1.8beed8p-2f,
             -0x1.ab6ce8p-4f, 0x1.71224ap-7f);

/* On [0, 2.53], with a relative error of 7.6e-09. */
COEFFICIENTS(sin_terms, -0x1.55554ap-3f, 0x1.110e8ap-7f, -0x1.9f626ap-13f, 0x1.5cfbdap-19f);

/* On [0, 0.25], with a relative error of 4.9e-09. */
COEFFICIENTS(asin_terms, 0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f,
             0x1.5959aap-5f);

/* On [0, 1], with a relative error of 1.8e-08. */
COEFFICIENTS(atan_terms, -0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230abp-3f, 0x1.b4dfdcp-4f,
             -0x1.3553f8p-4f, 0x1.61f772p-5f, -0x1.0c2444p-6f, 0x1.7ec2a8p-9f);

/* On [0, 4], with a relative error of 5.2e-08. */
COEFFICIENTS(erf_terms, 0x1.20dd76p+0f, 0x1.45f27ap-1f, 0x1.a52a76p-4f, -0x1.3d23e6p-6f,
             0x1.1796f6p-12f, 0x1.3a5b32p-10f, -0x1.78bbap-12f, 0x1.38e3c2p-15f);

/* On [-1, 0.55], with a relative error of 5.8e-08. */
COEFFICIENTS(erfc_terms, 0x1.40c524p+0f, -0x1.15c088p-3f, -0x1.85ad38p-5f, 0x1.0982bcp-3f,
             -0x1.e83cb4p-4f, 0x1.17fdd4p-4f, -0x1.8acfcp-6f, 0x1.1e8d6p-9f, 0x1.2f734p-9f,
             -0x1.c003ep-14f);

#else

/* On [-0.3467, 0.3467], with a relative error of 3.8e-18. */
COEFFICIENTS(exp_terms, 0x1p+0, 0x1.000000000000ap-1, 0x1.55555555555p-3, 0x1.55555555506a4p-5,
             0x1.111111112637ap-7, 0x1.6c16c1847eb23p-10, 0x1.a01a013280746p-13,
             0x1.a019994611aebp-16, 0x1.71df133d09ebbp-19, 0x1.28ae1679f26e1p-22,
             0x1.ad9bee23df23dp-26);

/* On [-0.5, 0.5], with a relative error of 4.1e-18. */
COEFFICIENTS(exp2_terms, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59cp-3, 0x1.c6b08d704a0d3p-5,
             0x1.3b2ab6fba11f3p-7, 0x1.5d87fe78b3f72p-10, 0x1.4309130c018cdp-13,
             0x1.ffcbfbf78c2afp-17, 0x1.62bfcddd6cf34p-20, 0x1.b526103a108bap-24,
             0x1.e611a1eda7452p-28, 0x1.e80b00c37aeabp-32);

/* On [-0.1506, 0.1506], with a relative error of 4.3e-18. */
COEFFICIENTS(exp10_terms, 0x1.26bb1bbb55516p+1, 0x1.53524c73cea6fp+1, 0x1.0470591de2b7bp+1,
             0x1.2bd7609fd6652p+0, 0x1.1429ffd210e9ep-1, 0x1.a7ed709c9f17bp-3, 0x1.16e4df1a7a11dp-4,
             0x1.411666463ef45p-6, 0x1.489961b3b7ba3p-8, 0x1.2f6c116012a44p-10,
             0x1.f85eea0eaa31p-13);

/* On [-0.3467, 0.3467], with a relative error of 1.9e-17. */
COEFFICIENTS(expm1_terms, 0x1.0000000000005p-1, 0x1.5555555555542p-3, 0x1.5555555552124p-5,
             0x1.1111111116d06p-7, 0x1.6c16c17f28f2dp-10, 0x1.a01a0180ee8b9p-13,
             0x1.a019a6b0b1033p-16, 0x1.71de6d51392c8p-19, 0x1.28a283c3d4138p-22,
             0x1.ae964324295b7p-26);

/* On [0, 0.1202], with a relative error of 2.7e-19. */
COEFFICIENTS(sinh_terms, 0x1.5555555555559p-3, 0x1.111111110f64dp-7, 0x1.a01a01b0081e8p-13,
             0x1.71ddf801ae8cbp-19, 0x1.af5f465a70939p-26);

/* On [0, 0.1202], with a relative error of 3.4e-18. */
COEFFICIENTS(cosh_terms, 0x1.000000000000bp-1, 0x1.5555555550251p-5, 0x1.6c16c18544713p-10,
             0x1.a019977ad666dp-16, 0x1.28af8cb8adff1p-22);

/* On [0, 0.1178], with a relative error of 1.2e-18. */
COEFFICIENTS(log_ratio_terms, 0x1.5555555555592p-4, 0x1.999999997ff15p-7, 0x1.24924941e2893p-9,
             0x1.c71c52125abbap-12, 0x1.74663d8b26891p-14, 0x1.39a1d35a66387p-16,
             0x1.2f04c90450056p-18);

/* On [0, 0.1178], with a relative error of 9.0e-21. */
COEFFICIENTS(precise_log_ratio_terms, 0x1.5555555555555p-4, 0x1.9999999999d11p-7,
             0x1.24924924397e4p-9, 0x1.c71c724b6a856p-12, 0x1.745ce1c6ec779p-14,
             0x1.3b2024f1df894p-16, 0x1.0f67377b579b3p-18, 0x1.0f0e5e959113bp-20);

/* On [0.3535, 2.829], with a relative error of 5.2e-03. */
COEFFICIENTS(cbrt_terms, 0x1.eda5e2f7294cdp-2, 0x1.752dfdab0efacp-1, -0x1.f56c3f9920bd2p-3,
             0x1.2ee158683f90cp-5);

/* On [0, 2.53], with a relative error of 3.9e-19. */
COEFFICIENTS(sin_terms, -0x1.5555555555555p-3, 0x1.11111111110c3p-7, -0x1.a01a01a014676p-13,
             0x1.71de3a52663adp-19, -0x1.ae6454b6478fbp-26, 0x1.6123c4cec10e1p-33,
             -0x1.ae413fe683ae4p-41, 0x1.87f2c4174a304p-49);

/* On [0, 0.25], with a relative error of 1.5e-17. */
COEFFICIENTS(asin_terms, 0x1.555555555539p-3, 0x1.333333336e7fap-4, 0x1.6db6db427b996p-5,
             0x1.f1c72c387bc96p-6, 0x1.6e89f44d3ce23p-6, 0x1.1c6be0d535e1ep-6, 0x1.c6fdd257b906dp-7,
             0x1.8ec28d2ff305dp-7, 0x1.abd3296ce13d3p-8, 0x1.3ff20e68a8f0cp-6,
             -0x1.09cf12f9b1044p-6, 0x1.056c07ecad8fcp-5);

/* On [0, 1], with a relative error of 4.9e-17. */
COEFFICIENTS(atan_terms, -0x1.555555555544bp-2, 0x1.9999999984027p-3, -0x1.2492491f9f8e4p-3,
             0x1.c71c709da3435p-4, -0x1.745d022a4a163p-4, 0x1.3b12b2a7671aep-4,
             -0x1.11089b40a1977p-4, 0x1.e178057ff8535p-5, -0x1.ad32776ba0027p-5,
             0x1.7ee335b062b94p-5, -0x1.4f4377c336a89p-5, 0x1.1713037f507d7p-5,
             -0x1.a71f3142fd7c1p-6, 0x1.1624c32fd2f94p-6, -0x1.2cec389c6eaf8p-7,
             0x1.f9547e6303f5p-9, -0x1.311841988d23dp-10, 0x1.d39a7c4d22ee8p-13,
             -0x1.53ca96a6f7dd2p-16);

/* On [0, 6], with a relative error of 2.3e-16. */
COEFFICIENTS(erf_terms, 0x1.20dd750429b6cp+0, 0x1.45f306dc9cba7p-1, 0x1.a4f4e2a157acfp-4,
             -0x1.396685734f1e3p-6, -0x1.b6b75016b3d79p-13, 0x1.bca72f11eab81p-10,
             -0x1.356c16fa5ee43p-11, 0x1.b50c9802328aep-16, 0x1.0cb658bf25a12p-14,
             -0x1.e5570acff60fep-16, 0x1.2fed772aa209ap-19, 0x1.145b9bdfdab61p-18,
             -0x1.829084db8b303p-19, 0x1.327abb4a88d69p-20, -0x1.569d02302f38p-22,
             0x1.1a1d32d476cddp-24, -0x1.537dadb7fac63p-27, 0x1.1c9814be7bea4p-30,
             -0x1.25ebc6ef5997ep-34, 0x1.ca654c21382c9p-40, 0x1.6e058dd15fe59p-44,
             -0x1.723cd8f444606p-48);

/* On [-1, 0.81], with a relative error of 2.0e-16. */
COEFFICIENTS(erfc_terms, 0x1.40c522d7e4988p+0, -0x1.15c084bb9e874p-3, -0x1.85a15c58aba31p-5,
             0x1.098366a5b0a81p-3, -0x1.e88b803a2b5bep-4, 0x1.17ca2878e3479p-4,
             -0x1.8574c41446733p-6, 0x1.4b884c8d0e99dp-9, 0x1.ef1be1fbed034p-10,
             -0x1.98db1a4b1bd71p-11, -0x1.b913dc4f2c7aap-14, 0x1.0656136e26238p-13,
             0x1.4c5ddb2e513f7p-18, -0x1.50d5fda15e776p-16, -0x1.8a1578eab45b1p-21,
             0x1.cbd99682bf91bp-19, 0x1.78a139b11f703p-22, -0x1.2ca849d37a972p-21,
             -0x1.08ce0c14b8809p-23, 0x1.095ac03ac8d29p-24, 0x1.81cbb458c783bp-26,
             0x1.52783c9397648p-33);

/* On [-0.5, 0.5], with a relative error of 3.2e-18. */
COEFFICIENTS(gamma_terms, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa27p-1, -0x1.5815e8fa271eep-5,
             0x1.5512320b4345dp-3, -0x1.59af103c2dfb5p-5, -0x1.3b4af282f262bp-7,
             0x1.d919c523a66b5p-8, -0x1.3171139df7605p-10, -0x1.c364f8468f06ap-13,
             0x1.0c8ab1fdc9063p-13, -0x1.51cfbf767247dp-16, -0x1.5037376fa01d5p-20,
             0x1.3067aa3d9f3a3p-20, -0x1.aeda85eedd6fcp-23, 0x1.2ea805b722924p-28);

/* On [0.005, 0.0625], with a relative error of 2.9e-18. */
COEFFICIENTS(stirling_terms, 0x1.40d931ff62705p+1, 0x1.abcc42a9d98a2p-3, 0x1.1d32d712b17e1p-7,
             -0x1.b8792a5116011p-8, -0x1.2d994c4b66412p-11, 0x1.01c1d74d89842p-9,
             0x1.4e0d0184e8446p-13, -0x1.7005db465c93dp-10);

#endif
