/* No GPU is used: a script stands in for nvidia-smi. */
#include "tests/support/imports.h"

#include <glib/gstdio.h>

SUITE(measure);

#define MEASURE "measure --interval-s 0.02 --out p.csv "

/* Lasts for as many samples as it needs, however slow the machine. */
#define WORK "-- sh -c 'echo working; until [ $(wc -l <calls) -ge 6 ]; do sleep 0.02; done'"

static void stand_in(const char *script)
{
    g_autofree char *whole = g_strconcat("#!/bin/sh\necho \"$@\" >>calls\n", script, NULL);
    write_file("nvidia-smi", whole);
    cr_assert_eq(g_chmod("nvidia-smi", 0755), 0);
}

static void stand_in_for_two_gpus(void)
{
    stand_in("echo 'index, name, power.draw [W], utilization.gpu [%], temperature.gpu,"
             " clocks.current.sm [MHz]'\n"
             "echo '0, Tesla T4, 9.00 W, 0 %, 30, 300 MHz'\n"
             "echo '1, Tesla T4, 64.50 W, 97 %, 70, 1245 MHz'\n");
}

Test(measure, appends_a_measured_row_and_only_queries)
{
    stand_in_for_two_gpus();
    write_file("p.csv", "app,device,core_mhz,time_s,power_w,source\nold,t4,1590,1,2,modelled\n");
    g_autofree char *out =
        shell_ok("PATH=\"$PWD:$PATH\" joulesim profile " MEASURE "--app fft --size 8 " WORK);
    cr_assert_str_eq(out, "working\n");
    g_autofree char *table = read_file("p.csv");
    assert_contains(table, "old,,old,t4,1590,1,2,modelled,,\nfft,8,fft,t4,1245,");
    assert_contains(table, ",64.5,measured,97,70\n");
    cr_assert_geq(csv_figure(table, 1, "time_s"), 0.08);
    g_free(shell_ok("! grep -v '^--query-gpu=[a-z.,]* --format=csv$' calls"));
}

Test(measure, keeps_the_programs_output_out_of_the_table)
{
    stand_in_for_two_gpus();
    g_autoptr(Outcome) outcome =
        shell("PATH=\"$PWD:$PATH\" joulesim profile measure --interval-s 0.02 --gpu 0 " WORK);
    cr_assert(g_str_has_prefix(outcome->out, "app,"));
    assert_contains(outcome->out, "\nsh,sh,t4,300,");
    assert_contains(outcome->err, "working");
    write_file("-", "no table\n");
    g_autofree char *piped = shell_ok("rm calls; PATH=\"$PWD:$PATH\" joulesim profile measure "
                                      "--interval-s 0.02 --gpu 0 --out - " WORK);
    cr_assert(g_str_has_prefix(piped, "app,"));
}

Test(measure, follows_cuda_visible_devices_where_that_is_sure)
{
    stand_in("echo 'index, uuid, name, power.draw [W], utilization.gpu [%]'\n"
             "echo '0, GPU-aa11, Tesla T4, 40 W, 90 %'\n"
             "echo \"1, GPU-bb22, ${SECOND:-Tesla T4}, 60 W, 90 %\"\n");
    const char *measure =
        "PATH=\"$PWD:$PATH\" joulesim profile measure --interval-s 0.02 " WORK "; rm calls";
    g_autofree char *by_index = shell_ok("CUDA_VISIBLE_DEVICES=1 %s", measure);
    assert_figures(by_index, "power_w=60");
    g_autofree char *by_uuid = shell_ok("SECOND=A10 CUDA_VISIBLE_DEVICES=GPU-aa %s", measure);
    assert_figures(by_uuid, "power_w=40");
    g_autoptr(Outcome) unsure =
        shell("SECOND=A10 CUDA_DEVICE_ORDER= CUDA_VISIBLE_DEVICES=1 %s", measure);
    assert_contains(unsure->err, "cannot tell which GPUs CUDA_VISIBLE_DEVICES=1 means");
}

Test(measure, takes_the_instant_power_if_the_driver_has_it)
{
    stand_in("case $1 in *.instant*) [ -e old ] && exit 2\n"
             "  printf 'name, power.draw.instant [W]\\nNVIDIA H100, 670 W\\n';;\n"
             "*) printf 'name, power.draw [W]\\nNVIDIA H100, 570 W\\n';; esac\n");
    const char *measure =
        "PATH=\"$PWD:$PATH\" joulesim profile measure --interval-s 0.02 " WORK "; rm calls";
    g_autofree char *instant = shell_ok("%s", measure);
    assert_figures(instant, "power_w=670");
    g_autofree char *mean = shell_ok("touch old; %s", measure);
    assert_figures(mean, "power_w=570");
    assert_profile_fails("measure --interval-s 600 -- true", "make the run longer\n");
}

Test(measure, a_bad_run_adds_no_row)
{
    stand_in_for_two_gpus();
    assert_profile_fails(MEASURE "-- sh -c 'exit 3'", "sh failed with status 3");
    assert_profile_fails(MEASURE "-- sh -c 'kill $$'", "ended by signal 15");
    assert_profile_fails(MEASURE "-- ./absent", "nothing was measured");
    assert_profile_fails("measure --interval-s 600 --out p.csv -- true", "too few samples: 0");
    cr_assert_not(g_file_test("p.csv", G_FILE_TEST_EXISTS));
}

Test(measure, does_not_start_a_run_that_it_could_not_record)
{
    stand_in_for_two_gpus();
    assert_profile_fails(MEASURE "--gpu 5 -- touch ran", "has no GPU '5'");
    assert_profile_fails("measure --out absent/p.csv -- touch ran", "cannot write");
    write_file("notes.txt", "shopping\n");
    assert_profile_fails("measure --out notes.txt -- touch ran", "no column 'app'");
    stand_in("echo 'No devices were found'; exit 6\n");
    assert_profile_fails(MEASURE "-- touch ran", "No devices were found");
    stand_in("echo 'name, power.draw [W]'; echo 'GeForce GTX 770, [Not Supported]'\n");
    assert_profile_fails(MEASURE "-- touch ran", "gives no power reading");

    g_autoptr(Outcome) outcome = shell("PATH=/absent \"$JOULESIM\" profile measure -- /bin/true");
    cr_assert_eq(outcome->status, 1);
    assert_contains(outcome->err, "cannot run nvidia-smi");
    cr_assert_not(g_file_test("ran", G_FILE_TEST_EXISTS));
}

/* GPU 1's limit is in the file `limit`. Like the real one, it may refuse with a status of 0. */
static void stand_in_with_limits(void)
{
    write_file("limit", "70.00\n");
    stand_in(
        "case \"$*\" in\n"
        "'-i 1 -pl '*) if [ -e locked ]; then echo 'Not supported'; else echo $4 >limit; fi;;\n"
        "'-i 1 --query-gpu=power.limit '*) cat limit;;\n"
        "-i*) echo '[N/A]';;\n"
        "*) echo 'index, name, power.draw [W], utilization.gpu [%], clocks.sm [MHz]'\n"
        "   echo '0, Tesla T4, 9.00 W, 0 %, 300 MHz'\n"
        "   echo \"1, Tesla T4, $(cat limit) W, 97 %, 1245 MHz\";;\n"
        "esac\n");
}

static void assert_limit_is(const char *expected)
{
    g_autofree char *limit = read_file("limit");
    cr_assert_str_eq(limit, expected);
}

Test(measure, sets_a_limit_on_one_gpu_and_puts_it_back)
{
    stand_in_with_limits();
    g_free(shell_ok("PATH=\"$PWD:$PATH\" joulesim profile " MEASURE "--gpu 1 --power-limit-w 60"
                    " -- sh -c 'until [ $(wc -l <calls) -ge 11 ]; do sleep 0.02; done'"));
    g_autofree char *table = read_file("p.csv");
    assert_figures(table, "power_limit_w=60 power_w=60");
    cr_assert_null(strstr(table, "core_mhz"));
    g_autofree char *changes = shell_ok("grep -e -pl calls");
    cr_assert_str_eq(changes, "-i 1 -pl 60\n-i 1 -pl 70\n");
}

Test(measure, puts_the_limit_back_however_the_run_ends)
{
    stand_in_with_limits();
    assert_profile_fails(MEASURE "--gpu 1 --power-limit-w 60 -- false", "failed with status 1");
    assert_limit_is("70\n");
    assert_profile_fails(MEASURE "--gpu 1 --power-limit-w 60 -- sh -c 'kill $PPID; exec sleep 200'",
                         "interrupted");
    assert_limit_is("70\n");
    assert_profile_fails(MEASURE "--gpu 1 --power-limit-w 60 -- touch locked", "is NOT back");
    cr_assert_not(g_file_test("p.csv", G_FILE_TEST_EXISTS));
}

Test(measure, does_not_start_a_run_that_it_could_not_limit)
{
    stand_in_with_limits();
    assert_profile_fails(MEASURE "--power-limit-w 60 -- touch ran", "name the one to limit");
    assert_profile_fails(MEASURE "--gpu 0 --power-limit-w 60 -- touch ran", "no power limit");
    write_file("locked", "");
    assert_profile_fails(MEASURE "--gpu 1 --power-limit-w 60 -- touch ran", "Not supported");
    cr_assert_not(g_file_test("ran", G_FILE_TEST_EXISTS));
    assert_limit_is("70.00\n");
}

Test(measure, import_takes_a_limit_from_a_flag_or_a_column)
{
    write_file("smi.csv", "name, power.draw [W], clocks.sm [MHz]\nTesla T4, 58.00 W, 900 MHz\n");
    write_file("runs.csv", "Job,Cap,Took,Draw\nfft,70,8,66\n");
    g_free(shell_ok("joulesim profile import smi.csv --app fft --time-s 9 --power-limit-w 60"
                    " --out p.csv && joulesim profile import runs.csv --device t4 --out p.csv"
                    " --map app=Job,power_limit_w=Cap,time_s=Took,power_w=Draw"));
    g_autofree char *table = read_file("p.csv");
    cr_assert_str_eq(table, "app,group,device,power_limit_w,time_s,power_w,source\n"
                            "fft,fft,t4,60,9,58,measured\nfft,fft,t4,70,8,66,measured\n");
    g_autofree char *shown = shell_ok("joulesim profile show p.csv");
    assert_contains(shown, "t4 is at a power limit of 70 W.");
}
