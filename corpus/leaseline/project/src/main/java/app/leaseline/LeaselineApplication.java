package app.leaseline;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class LeaselineApplication {

    public static void main(String[] args) {
        SpringApplication.run(LeaselineApplication.class, args);
    }
}
