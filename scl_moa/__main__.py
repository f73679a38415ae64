from scl_moa.cli import main

if __name__ == "__main__":
    main(prog_name="scl-moa")
