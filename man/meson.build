install_man('pg-calibrate.1')
